import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/** A day as bench/rows/hazelcast.ts writes it: a line for each trip, leg and event. */
final class Day {
  final List<String> names = new ArrayList<>();
  final List<Event> events = new ArrayList<>();
  final Map<Integer, Circulation> circulations = new HashMap<>();
  private final List<Trip> trips = new ArrayList<>();
  private final List<Leg> legs = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  /** For each trip, one that shares a circulation with it. */
  private final List<Integer> joined = new ArrayList<>();

  Day(String path, int mostEvents) throws IOException {
    String duty = null;
    for (String line : Files.readAllLines(Path.of(path))) {
      String[] words = line.split("\t");
      if (words[0].equals("trip")) addTrip(words);
      else if (words[0].equals("leg")) {
        addLeg(words, words[1].equals(duty));
        duty = words[1];
      } else if (events.size() < mostEvents) addEvent(words);
    }
    for (Leg leg : legs) circulations.computeIfAbsent(keyOf(leg.trip), key -> new Circulation()).add(leg, trips.get(leg.trip));
    for (Leg leg : legs) circulations.get(keyOf(leg.trip)).passOn(leg, trips.get(leg.trip));
    // A fix touches no link, so any entry may hold it.
    List<Integer> keys = List.copyOf(circulations.keySet());
    for (Event event : events) event.key = event.type == Event.FIX ? keys.get(event.subject % keys.size()) : keyOf(event.subject);
  }

  private void addTrip(String[] words) {
    names.add(words[1]);
    joined.add(trips.size());
    trips.add(new Trip(Arrays.stream(words).skip(2).mapToInt(Integer::parseInt).toArray()));
  }

  private void addLeg(String[] words, boolean follows) {
    Leg leg = new Leg();
    leg.id = legs.size();
    leg.trip = Integer.parseInt(words[2]);
    leg.first = Integer.parseInt(words[3]);
    leg.last = Integer.parseInt(words[4]);
    leg.origin = numberOf(words[5]);
    leg.destination = numberOf(words[6]);
    leg.through = Boolean.parseBoolean(words[7]);
    leg.turnSeconds = Integer.parseInt(words[8]);
    leg.departure = trips.get(leg.trip).planned[leg.first];
    if (follows) {
      Leg before = legs.get(leg.id - 1);
      before.hasNext = true;
      joined.set(keyOf(leg.trip), keyOf(before.trip));
    }
    legs.add(leg);
  }

  private void addEvent(String[] words) {
    Event event = new Event();
    event.type = List.of("actual", "report", "fix").indexOf(words[0]);
    event.at = Integer.parseInt(words[1]);
    if (event.type == Event.FIX) {
      event.subject = numberOf(words[2]);
      event.place = words[3];
    } else {
      event.subject = Integer.parseInt(words[2]);
      event.moment = Integer.parseInt(words[3]);
      event.delay = Integer.parseInt(words[4]);
    }
    events.add(event);
  }

  private int numberOf(String name) {
    return numbers.computeIfAbsent(name, unknown -> numbers.size());
  }

  private int keyOf(int trip) {
    while (joined.get(trip) != trip) trip = joined.get(trip);
    return trip;
  }
}
