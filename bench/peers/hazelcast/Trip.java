import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;
import java.util.List;

/** A trip's plan, what is known of its running, and its forecast. Every array is by moment. */
final class Trip extends Stored {
  int[] planned, forecast, reportedAt, reportedDelay;
  int lastActual = -1, actualAt, actualDelay;

  Trip() {}

  Trip(int[] planned) {
    this.planned = planned;
    forecast = planned.clone();
    reportedAt = new int[planned.length];
    reportedDelay = new int[planned.length];
  }

  void take(Event event) {
    if (event.type == Event.REPORT) {
      reportedAt[event.moment] = event.at;
      reportedDelay[event.moment] = event.delay;
      return;
    }
    for (int moment = Math.min(lastActual + 1, event.moment); moment <= event.moment; moment++)
      forecast[moment] = planned[moment] + event.delay;
    if (event.moment < lastActual) return;
    lastActual = event.moment;
    actualAt = event.at;
    actualDelay = event.delay;
  }

  /** The newest word on its delay holds, unless it must wait longer for a unit. */
  void forecast(List<Leg> legs) {
    int report = -1;
    for (int moment = 0; moment < planned.length; moment++) {
      if (reportedAt[moment] > 0 && (report < 0 || reportedAt[moment] >= reportedAt[report])) report = moment;
      if (moment <= lastActual) continue;
      int delay = actualDelay;
      if (report >= 0 && reportedAt[report] > actualAt) delay = reportedDelay[report];
      else if (report > lastActual) delay = Math.max(delay, reportedDelay[report]);
      for (Leg leg : legs) if (lastActual < leg.first && leg.first <= moment) delay = Math.max(delay, leg.wait);
      forecast[moment] = planned[moment] + Math.max(0, delay);
    }
  }

  public int getClassId() { return TRIP; }

  public void writeData(ObjectDataOutput out) throws IOException {
    for (int[] array : List.of(planned, forecast, reportedAt, reportedDelay)) out.writeIntArray(array);
    out.writeInt(lastActual);
    out.writeInt(actualAt);
    out.writeInt(actualDelay);
  }

  public void readData(ObjectDataInput in) throws IOException {
    planned = in.readIntArray();
    forecast = in.readIntArray();
    reportedAt = in.readIntArray();
    reportedDelay = in.readIntArray();
    lastActual = in.readInt();
    actualAt = in.readInt();
    actualDelay = in.readInt();
  }
}
