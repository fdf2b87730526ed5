import java.util.List;

/** Knock-on, over any way of keeping trips and legs. */
interface Railway {
  Trip trip(int id);
  Leg leg(int id);
  List<Leg> legsOn(int trip);
  default void save(int id, Trip trip) {}
  default void save(Leg leg) {}
  void locate(Event fix);

  default void take(Event event) {
    if (event.type == Event.FIX) locate(event);
    else forecast(event.subject, event);
  }

  private void forecast(int id, Event news) {
    Trip trip = trip(id);
    List<Leg> legs = legsOn(id);
    int[] before = trip.forecast.clone();
    if (news != null) trip.take(news);
    trip.forecast(legs);
    save(id, trip);
    for (Leg leg : legs) if (trip.forecast[leg.last] != before[leg.last]) passOn(leg, trip);
  }

  default void passOn(Leg leg, Trip trip) {
    if (!leg.hasNext) return;
    Leg next = leg(leg.id + 1);
    if (!next.follow(leg, trip)) return;
    save(next);
    forecast(next.trip, null);
  }
}
