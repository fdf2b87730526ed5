import com.hazelcast.map.EntryProcessor;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;
import java.util.Map;

/** A sighting or a delay report of a trip, or a fix of a unit. It is its own entry processor. */
final class Event extends Stored implements EntryProcessor<Integer, Circulation, Void> {
  static final int ACTUAL = 0, REPORT = 1, FIX = 2;

  int type, at, subject, moment, delay;
  String place;
  /** The key of its circulation. */
  Integer key;

  public Void process(Map.Entry<Integer, Circulation> entry) {
    Circulation circulation = entry.getValue();
    circulation.take(this);
    entry.setValue(circulation);
    return null;
  }

  public EntryProcessor<Integer, Circulation, Void> getBackupProcessor() { return null; }

  public int getClassId() { return EVENT; }

  public void writeData(ObjectDataOutput out) throws IOException {
    out.writeIntArray(new int[] {type, at, subject, moment, delay});
    out.writeString(place);
  }

  public void readData(ObjectDataInput in) throws IOException {
    int[] n = in.readIntArray();
    type = n[0]; at = n[1]; subject = n[2]; moment = n[3]; delay = n[4];
    place = in.readString();
  }
}
