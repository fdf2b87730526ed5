import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.util.*;
import java.util.concurrent.*;

/** No transaction: an entry processor for each event. One partition runs them in the order in which they were sent. */
final class Processors implements Links.Setup {
  private static final int IN_FLIGHT = 1000;
  private final IMap<Integer, Circulation> circulations;

  Processors(HazelcastInstance hazelcast, Day day) {
    circulations = hazelcast.getMap("circulations");
    circulations.putAll(day.circulations);
  }

  public void take(List<Event> events) {
    List<CompletableFuture<Void>> inFlight = new ArrayList<>();
    for (Event event : events) {
      if (inFlight.size() == IN_FLIGHT) finish(inFlight.subList(0, IN_FLIGHT / 2));
      inFlight.add(circulations.submitToKey(event.key, event).toCompletableFuture());
    }
    finish(inFlight);
  }

  /** Newest first, so that the sender is woken about once, and not for every reply. */
  private static void finish(List<CompletableFuture<Void>> replies) {
    for (int at = replies.size() - 1; at >= 0; at--) replies.get(at).join();
    replies.clear();
  }

  public void read(Map<Integer, Trip> trips, Map<Integer, Leg> legs) {
    for (Circulation circulation : circulations.values()) {
      trips.putAll(circulation.trips);
      legs.putAll(circulation.legs);
    }
  }
}
