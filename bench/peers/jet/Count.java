import static com.hazelcast.jet.aggregate.AggregateOperations.counting;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.Functions;
import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.Util;
import com.hazelcast.jet.pipeline.BatchStage;
import com.hazelcast.jet.pipeline.GeneralStage;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.SinkBuilder;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.WindowDefinition;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** `Count words|windows FOLDER PASSES` runs a job on FOLDER/JOB so many times, and prints how the last went. */
public class Count {
  static final long WINDOW = 900;
  static final int CORES = Runtime.getRuntime().availableProcessors();
  static final Queue<Map.Entry<String, Long>> TOTALS = new ConcurrentLinkedQueue<>();

  public static void main(String[] args) {
    HazelcastInstance member = Hazelcast.newHazelcastInstance();
    try {
      String answer = null;
      for (int left = Integer.parseInt(args[2]); left > 0; left--) answer = pass(member, args[0], args[1]);
      System.out.println(answer);
    } finally {
      member.getLifecycleService().terminate();
    }
  }

  static String pass(HazelcastInstance member, String job, String folder) {
    Pipeline pipeline = Pipeline.create();
    BatchStage<String> lines = pipeline.readFrom(Sources.files(folder + "/" + job)).setLocalParallelism(CORES);
    (job.equals("words") ? words(lines) : windows(lines))
        .writeTo(SinkBuilder.sinkBuilder("totals", _ -> TOTALS).<Map.Entry<String, Long>>receiveFn(Queue::add).build());
    TOTALS.clear();
    System.gc();

    long started = System.nanoTime();
    member.getJet().newLightJob(pipeline).join();
    double seconds = (System.nanoTime() - started) / 1e9;

    int checksum = 0;
    for (var total : TOTALS) checksum += total.getKey().hashCode() * total.getValue().intValue();
    return "{\"seconds\":" + seconds + ",\"count\":" + TOTALS.size() + ",\"checksum\":" + checksum + "}";
  }

  static GeneralStage<Map.Entry<String, Long>> words(BatchStage<String> lines) {
    return lines.flatMap(Words::new).groupingKey(Functions.wholeItem()).aggregate(counting());
  }

  static GeneralStage<Map.Entry<String, Long>> windows(BatchStage<String> lines) {
    // The files are read side by side, so the lag spans them all. This beats grouping by window and station.
    return lines
        .addTimestamps(Count::timeOf, 2 * 86_400)
        .groupingKey(Count::stationOf)
        .window(WindowDefinition.tumbling(WINDOW))
        .aggregate(counting())
        .map(total -> Util.entry(total.start() + " " + total.key(), total.result()));
  }

  static long timeOf(String line) {
    return Long.parseLong(line, 0, line.indexOf(','), 10);
  }

  static String stationOf(String line) {
    return line.substring(line.indexOf(',') + 1);
  }

  /** Faster than a regular expression, and it makes no array. */
  static class Words implements Traverser<String> {
    final String line;
    int at;

    Words(String line) {
      this.line = line.toLowerCase(Locale.ROOT);
    }

    public String next() {
      while (at < line.length() && !Character.isLetterOrDigit(line.charAt(at))) at++;
      int start = at;
      while (at < line.length() && Character.isLetterOrDigit(line.charAt(at))) at++;
      return at > start ? line.substring(start, at) : null;
    }
  }
}
