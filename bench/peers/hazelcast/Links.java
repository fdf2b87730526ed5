import com.hazelcast.core.*;
import com.hazelcast.transaction.TransactionOptions.TransactionType;
import java.util.*;

/** Arguments: the set-up, the warm-up day, the day, how many events to take, and how many go between two answers. */
public final class Links {
  interface Setup {
    /** Returns when all of them have taken effect. */
    void take(List<Event> events) throws Exception;
    /** Adds all trips and legs, as Hazelcast now has them. */
    void read(Map<Integer, Trip> trips, Map<Integer, Leg> legs);
  }

  public static void main(String[] args) throws Exception {
    HazelcastInstance hazelcast = Hazelcast.newHazelcastInstance(Stored.config());
    try {
      int events = Integer.parseInt(args[3]), stretch = Integer.parseInt(args[4]);
      // The rate stops rising after about this many rounds. A fixed time would leave the JIT cold on a slow or busy machine.
      for (int left = args[0].equals("PROCESSORS") ? 14 : 4; left > 0; left--)
        run(hazelcast, args[0], new Day(args[1], events), events);
      System.out.println(run(hazelcast, args[0], new Day(args[2], events), stretch));
    } finally {
      hazelcast.getLifecycleService().terminate();
    }
  }

  private static String run(HazelcastInstance hazelcast, String name, Day day, int stretch) throws Exception {
    hazelcast.getDistributedObjects().forEach(DistributedObject::destroy);
    Setup setup = name.equals("PROCESSORS")
        ? new Processors(hazelcast, day)
        : new Transactions(hazelcast, day, TransactionType.valueOf(name));
    // Reading and loading the day leaves garbage that is no part of the work.
    System.gc();
    List<List<String>> answer = new ArrayList<>();
    long nanos = 0;
    int now = 0;
    for (int from = 0; from < day.events.size(); from += stretch) {
      List<Event> events = day.events.subList(from, Math.min(from + stretch, day.events.size()));
      long started = System.nanoTime();
      setup.take(events);
      nanos += System.nanoTime() - started;
      for (Event event : events) now = Math.max(now, event.at);
      answer.add(conflicts(setup, day.names, now));
    }
    return "{\"eventsPerSecond\":" + day.events.size() * 1e9 / nanos + ",\"answer\":" + answer + "}";
  }

  private static List<String> conflicts(Setup setup, List<String> names, int now) {
    Map<Integer, Trip> trips = new HashMap<>();
    Map<Integer, Leg> legs = new HashMap<>();
    setup.read(trips, legs);
    return legs.values().stream()
        .filter(leg -> leg.isOpen(trips.get(leg.trip), now))
        .map(leg -> "\"%s %s %s %s\"".formatted(
            Leg.KINDS[leg.conflict], names.get(legs.get(leg.id - 1).trip), names.get(leg.trip), leg.wait))
        .toList();
  }
}
