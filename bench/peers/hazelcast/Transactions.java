import com.hazelcast.config.IndexType;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.query.Predicates;
import com.hazelcast.transaction.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** A transaction for each event, over maps of trips, legs and fixes. An indexed predicate finds a trip's legs. */
final class Transactions implements Links.Setup {
  /** Each circulation keeps to one thread, so its events stay in order and no transaction waits for a lock. */
  private static final int THREADS = Integer.getInteger("threads", 4);
  private final HazelcastInstance hazelcast;
  private final TransactionOptions options;

  Transactions(HazelcastInstance hazelcast, Day day, TransactionOptions.TransactionType type) {
    this.hazelcast = hazelcast;
    options = new TransactionOptions().setTransactionType(type).setDurability(0);
    hazelcast.getMap("legs").addIndex(IndexType.HASH, "trip");
    for (Circulation circulation : day.circulations.values()) {
      hazelcast.getMap("trips").putAll(circulation.trips);
      hazelcast.getMap("legs").putAll(circulation.legs);
    }
  }

  public void take(List<Event> events) {
    events.stream().collect(Collectors.groupingBy(event -> event.key % THREADS)).values().stream()
        .map(own -> CompletableFuture.runAsync(() -> own.forEach(this::take), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void take(Event event) {
    TransactionContext context = hazelcast.newTransactionContext(options);
    context.beginTransaction();
    new Within(context).take(event);
    context.commitTransaction();
  }

  public void read(Map<Integer, Trip> trips, Map<Integer, Leg> legs) {
    trips.putAll(hazelcast.getMap("trips"));
    legs.putAll(hazelcast.getMap("legs"));
  }

  private record Within(TransactionContext context) implements Railway {
    public Trip trip(int id) { return context.<Integer, Trip>getMap("trips").get(id); }
    public Leg leg(int id) { return context.<Integer, Leg>getMap("legs").get(id); }
    public void save(int id, Trip trip) { context.getMap("trips").set(id, trip); }
    public void save(Leg leg) { context.getMap("legs").set(leg.id, leg); }
    public void locate(Event fix) { context.getMap("fixes").set(fix.subject, fix); }

    public List<Leg> legsOn(int trip) {
      return List.copyOf(context.<Integer, Leg>getMap("legs").values(Predicates.equal("trip", trip)));
    }
  }
}
