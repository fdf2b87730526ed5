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
    Deque<CompletableFuture<Void>> inFlight = new ArrayDeque<>();
    for (Event event : events) {
      if (inFlight.size() == IN_FLIGHT) inFlight.remove().join();
      inFlight.add(circulations.submitToKey(event.key, event).toCompletableFuture());
    }
    inFlight.forEach(CompletableFuture::join);
  }

  public void read(Map<Integer, Trip> trips, Map<Integer, Leg> legs) {
    for (Circulation circulation : circulations.values()) {
      trips.putAll(circulation.trips);
      legs.putAll(circulation.legs);
    }
  }
}
