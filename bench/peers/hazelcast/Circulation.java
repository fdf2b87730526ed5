import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;
import java.util.*;

/** A duty, with any that are coupled to it, so that knock-on never leaves one entry. */
final class Circulation extends Stored implements Railway {
  final Map<Integer, Trip> trips = new HashMap<>();
  final Map<Integer, Leg> legs = new HashMap<>();
  private final Map<Integer, List<Leg>> byTrip = new HashMap<>();
  private final Map<Integer, Event> fixes = new HashMap<>();

  void add(Leg leg, Trip trip) {
    legs.put(leg.id, leg);
    trips.putIfAbsent(leg.trip, trip);
    byTrip.computeIfAbsent(leg.trip, id -> new ArrayList<>()).add(leg);
  }

  public Trip trip(int id) { return trips.get(id); }
  public Leg leg(int id) { return legs.get(id); }
  public List<Leg> legsOn(int trip) { return byTrip.get(trip); }
  public void locate(Event fix) { fixes.put(fix.subject, fix); }

  public int getClassId() { return CIRCULATION; }

  public void writeData(ObjectDataOutput out) throws IOException {
    out.writeInt(legs.size());
    for (Leg leg : legs.values()) {
      out.writeObject(leg);
      out.writeObject(trips.get(leg.trip));
    }
    out.writeInt(fixes.size());
    for (Event fix : fixes.values()) out.writeObject(fix);
  }

  public void readData(ObjectDataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) add(in.readObject(), in.readObject());
    for (int left = in.readInt(); left > 0; left--) locate(in.readObject());
  }
}
