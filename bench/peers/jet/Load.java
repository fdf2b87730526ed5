import com.hazelcast.aggregation.Aggregator;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.kafka.KafkaSources;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.map.IMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** `Load BROKERS RECORDS LOADS TOPIC...` reads the topics into a new map so many times, and prints how the last went. */
public class Load {
  public static void main(String[] args) throws Exception {
    var kafka = new Properties();
    kafka.setProperty("bootstrap.servers", args[0]);
    kafka.setProperty("key.deserializer", StringDeserializer.class.getName());
    kafka.setProperty("value.deserializer", IntegerDeserializer.class.getName());
    kafka.setProperty("auto.offset.reset", "earliest");
    kafka.setProperty("max.poll.records", "10000");
    kafka.setProperty("receive.buffer.bytes", "-1");
    int records = Integer.parseInt(args[1]);
    String[] topics = Arrays.copyOfRange(args, 3, args.length);

    // One member alone needs few partitions, and the sink then writes larger batches.
    Config config = Config.load().setProperty("hazelcast.partition.count", "7");
    config.getMapConfig("records").setBackupCount(0).setStatisticsEnabled(false);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    try {
      String answer = null;
      for (int left = Integer.parseInt(args[2]); left > 0; left--) answer = load(member, kafka, topics, records);
      System.out.println(answer);
    } finally {
      member.getLifecycleService().terminate();
    }
  }

  static String load(HazelcastInstance member, Properties kafka, String[] topics, int records) throws Exception {
    IMap<String, Integer> map = member.getMap("records");
    Pipeline pipeline = Pipeline.create();
    pipeline.readFrom(KafkaSources.<String, Integer>kafka(kafka, topics))
        .withoutTimestamps()
        .setLocalParallelism(Runtime.getRuntime().availableProcessors())
        .writeTo(Sinks.map(map));
    System.gc();

    long started = System.nanoTime();
    Job job = member.getJet().newLightJob(pipeline);
    while (map.size() < records) {
      if (job.getFuture().isDone() || System.nanoTime() - started > 60e9) throw new Error("the load fell short");
      Thread.sleep(20);
    }
    double seconds = (System.nanoTime() - started) / 1e9;

    job.cancel();
    String answer = "{\"seconds\":" + seconds + ",\"count\":" + map.size() + ",\"checksum\":" + map.aggregate(new Checksum()) + "}";
    map.destroy();
    return answer;
  }

  static class Checksum implements Aggregator<Map.Entry<String, Integer>, Integer> {
    int sum;

    public void accumulate(Map.Entry<String, Integer> entry) {
      sum += entry.getKey().hashCode() * entry.getValue();
    }

    @SuppressWarnings("rawtypes")
    public void combine(Aggregator other) {
      sum += ((Checksum) other).sum;
    }

    public Integer aggregate() {
      return sum;
    }
  }
}
