import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/**
 * `Forward BROKERS FROM TO [SETTING=VALUE]...` copies a topic's bytes, exactly once, until its input is closed.
 * It answers each byte of its input with a line that gives its role.
 */
public class Forward {
  public static void main(String[] args) throws Exception {
    var settings = new Properties();
    settings.setProperty("bootstrap.servers", args[0]);
    settings.setProperty("application.id", args[2]);
    settings.setProperty("processing.guarantee", "exactly_once_v2");
    for (int at = 3; at < args.length; at++) {
      String[] setting = args[at].split("=", 2);
      settings.setProperty(setting[0], setting[1]);
    }
    var bytes = Serdes.ByteArray();
    var builder = new StreamsBuilder();
    builder.stream(args[1], Consumed.with(bytes, bytes)).to(args[2], Produced.with(bytes, bytes));
    try (var streams = new KafkaStreams(builder.build(), settings)) {
      streams.start();
      while (System.in.read() >= 0) System.out.println(roleOf(streams));
    }
  }

  private static String roleOf(KafkaStreams streams) {
    if (streams.state() != KafkaStreams.State.RUNNING) return "unready";
    boolean hasTask = streams.metadataForLocalThreads().stream().anyMatch(thread -> !thread.activeTasks().isEmpty());
    return hasTask ? "leader" : "follower";
  }
}
