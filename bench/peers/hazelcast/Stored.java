import com.hazelcast.config.Config;
import com.hazelcast.config.InMemoryFormat;
import com.hazelcast.nio.serialization.IdentifiedDataSerializable;

/** Whatever goes into Hazelcast, in its fastest form of serialization. */
abstract class Stored implements IdentifiedDataSerializable {
  static final int TRIP = 1, LEG = 2, EVENT = 3, CIRCULATION = 4, UNIT = 5;

  public int getFactoryId() { return 1; }

  /** The loopback settings, with maps that hold objects and keep no backups or statistics. */
  static Config config() {
    Config config = Config.load();
    config.getJetConfig().setEnabled(false);
    config.getMetricsConfig().setEnabled(false);
    config.getMapConfig("default").setInMemoryFormat(InMemoryFormat.OBJECT).setBackupCount(0).setStatisticsEnabled(false);
    config.getSerializationConfig().setUseNativeByteOrder(true).setAllowUnsafe(true).addDataSerializableFactory(1, id -> switch (id) {
      case TRIP -> new Trip();
      case LEG -> new Leg();
      case EVENT -> new Event();
      case CIRCULATION -> new Circulation();
      default -> new Predicate.Unit();
    });
    return config;
  }
}
