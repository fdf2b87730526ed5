import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;

/** A duty's share in a trip, with the state of the link that leads into it. The next leg of a duty has the next id. */
public final class Leg extends Stored {
  static final String[] KINDS = {null, "late-turnaround", "double-booking", "location-break"};
  private static final int TOLERANCE_SECONDS = 60;

  public int trip;
  int id, first, last, origin, destination, departure, turnSeconds;
  boolean through, hasNext;
  /** How long it must wait for its unit, and the index in KINDS of its conflict. */
  int wait, conflict;

  /** The three link rules. Says whether anything changed. */
  boolean follow(Leg before, Trip inbound) {
    int oldWait = wait, oldConflict = conflict;
    wait = 0;
    if (departure < inbound.planned[before.last]) conflict = 2;
    else if (before.destination != origin) conflict = 3;
    else {
      wait = Math.max(0, inbound.forecast[before.last] + turnSeconds - departure);
      conflict = !through && wait >= TOLERANCE_SECONDS ? 1 : 0;
    }
    return wait != oldWait || conflict != oldConflict;
  }

  /** A conflict ends when its train has left. */
  boolean isOpen(Trip outbound, int now) {
    return conflict > 0 && outbound.lastActual < first && outbound.forecast[first] > now;
  }

  public int getClassId() { return LEG; }

  public void writeData(ObjectDataOutput out) throws IOException {
    out.writeIntArray(new int[] {trip, id, first, last, origin, destination, departure, turnSeconds, wait, conflict});
    out.writeBoolean(through);
    out.writeBoolean(hasNext);
  }

  public void readData(ObjectDataInput in) throws IOException {
    int[] n = in.readIntArray();
    trip = n[0]; id = n[1]; first = n[2]; last = n[3]; origin = n[4];
    destination = n[5]; departure = n[6]; turnSeconds = n[7]; wait = n[8]; conflict = n[9];
    through = in.readBoolean();
    hasNext = in.readBoolean();
  }
}
