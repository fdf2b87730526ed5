import com.hazelcast.config.IndexType;
import com.hazelcast.core.*;
import com.hazelcast.map.IMap;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.query.Predicates;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/** Times one query on a composite sorted index. Each argument is a file with a key, a type and a length on each line. */
public final class Predicate {
  public static final class Unit extends Stored {
    public String type;
    public int carriages;

    public int getClassId() { return UNIT; }

    public void writeData(ObjectDataOutput out) throws IOException {
      out.writeString(type);
      out.writeInt(carriages);
    }

    public void readData(ObjectDataInput in) throws IOException {
      type = in.readString();
      carriages = in.readInt();
    }
  }

  public static void main(String[] files) throws IOException {
    // Nothing is written during a query, so the index need not copy its answer. One partition is the least to visit.
    System.setProperty("hazelcast.index.copy.behavior", "NEVER");
    System.setProperty("hazelcast.partition.count", "1");
    HazelcastInstance hazelcast = Hazelcast.newHazelcastInstance(Stored.config());
    try {
      List<String> answers = new ArrayList<>();
      for (String file : files) answers.add(run(hazelcast.getMap("units" + answers.size()), file));
      System.out.println(answers);
    } finally {
      hazelcast.getLifecycleService().terminate();
    }
  }

  private static String run(IMap<String, Unit> units, String file) throws IOException {
    Map<String, Unit> entries = new HashMap<>();
    for (String line : Files.readAllLines(Path.of(file))) {
      String[] words = line.split("\t");
      Unit unit = new Unit();
      unit.type = words[1];
      unit.carriages = Integer.parseInt(words[2]);
      entries.put(words[0], unit);
    }
    units.addIndex(IndexType.SORTED, "type", "carriages");
    units.putAll(entries);
    com.hazelcast.query.Predicate<String, Unit> where =
        Predicates.and(Predicates.equal("type", "ICM"), Predicates.greaterThan("carriages", 4));
    microseconds(() -> units.keySet(where), 4);
    double microseconds = microseconds(() -> units.keySet(where), 1);
    List<String> keys = units.keySet(where).stream().map(key -> '"' + key + '"').toList();
    return "{\"microseconds\":" + microseconds + ",\"keys\":" + keys + "}";
  }

  private static double microseconds(Runnable query, int seconds) {
    long started = System.nanoTime(), count = 0;
    for (; System.nanoTime() - started < seconds * 1e9; count++) query.run();
    return (System.nanoTime() - started) / 1e3 / count;
  }
}
