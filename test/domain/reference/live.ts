import { callIndex, range, seconds, stretch } from './calls.ts';

/** What a live event says, tied to visits so that it outlasts a new plan for the trip. */
function statementsOf(trip, event) {
  const { source } = event;
  const at = seconds(event.at);
  const about = (call, says, side, value) => {
    const visit = trip.calls[callIndex(trip, call ?? 0)].visit;
    return value == null ? [] : [{ says, at, source, visit, side, value }];
  };
  // A delay is stated against the plan as it stood at its stamp, and kept against the published times.
  const delay = (side, value) => {
    const moment = Math.max(1, 2 * callIndex(trip, event.call ?? 0) + side);
    const planned = trip.retimings.findLast((each) => each.at <= at)?.planned ?? trip.published;
    const retimed = planned[moment] - trip.published[moment];
    return value == null ? [] : about(event.call, 'delay', side, value + retimed);
  };
  const prediction = (call, side, time) => {
    const published = trip.published[2 * callIndex(trip, call) + side];
    return time == null ? [] : about(call, 'delay', side, seconds(time) - published);
  };
  // An update's predictions are newer than its actuals, so that they can show a recovery.
  const happened = (call, side, time) =>
    about(call, 'actual', side, time).map((each) => ({ ...each, at: at - 0.001 }));
  const over = (calls, says) => {
    const { from, to } = stretch(trip, calls);
    const visit = (reference, index) => (reference == null ? undefined : trip.calls[index].visit);
    return { says, at, source, from: visit(calls.from, from), to: visit(calls.to, to) };
  };
  switch (event.type) {
    case 'trip.delayed':
      return [...delay(0, event.delay), ...delay(1, event.departureDelay)];
    case 'trip.arrived':
      return about(event.call, 'actual', 0, event.time);
    case 'trip.departed':
      return about(event.call, 'actual', 1, event.time);
    case 'trip.replatformed':
      return about(event.call, 'platform', 0, event.platform);
    case 'trip.cancelled':
      return [over(event, 'cancelled')];
    case 'trip.reinstated':
      return [over(event, 'reinstated')];
  }
  return [
    ...(event.calls ?? []).flatMap((each) => [
      ...prediction(each.call, 0, each.arrival),
      ...prediction(each.call, 1, each.departure),
      ...happened(each.call, 0, each.arrived),
      ...happened(each.call, 1, each.departed),
    ]),
    ...(event.cancelled ?? []).map((calls) => over(calls, 'cancelled')),
  ];
}

const momentOf = (trip, { visit, side }) => 2 * callIndex(trip, visit) + side;

/** Adds what an event says. An update replaces what its source said before, except what has happened. */
export function record(trip, event) {
  const stated = statementsOf(trip, event);
  const at = seconds(event.at);
  const isPast = (report) => trip.published[momentOf(trip, report)] + report.value <= at;
  const ahead = stated.filter((each) => each.says === 'delay' && !isPast(each));
  const leftTheFeed = !event.calls && !event.cancelled;
  const stays = (old) => {
    if (event.type !== 'trip.updated' || old.source !== event.source || old.says === 'platform') return true;
    if (old.says === 'delay') return isPast(old);
    if (old.says === 'actual') return ahead.every((report) => momentOf(trip, old) < momentOf(trip, report));
    if (!leftTheFeed) {
      const end = old.to === undefined ? Infinity : 2 * callIndex(trip, old.to);
      const times = stated.filter((each) => each.says !== 'cancelled');
      return trip.published[end] <= at && times.every((each) => momentOf(trip, each) >= end);
    }
    return trip.published[2 * callIndex(trip, old.from ?? 0) + 1] <= at;
  };
  trip.statements = [...trip.statements.filter(stays), ...stated];
}

/** The statements that a new plan keeps. A cancellation shrinks to the calls that still exist. */
export function outlasting(old, trip) {
  return old.statements.flatMap((statement) => {
    if (statement.visit) return callIndex(trip, statement.visit) < 0 ? [] : [statement];
    const { from, to } = stretch(old, statement);
    const visits = old.calls.slice(from, to + 1).map(({ visit }) => visit);
    const left = trip.calls.map(({ visit }) => visit).filter((visit) => visits.includes(visit));
    const shrunk = {
      ...statement,
      from: statement.from && (left[0] ?? -1),
      to: statement.to && (left.at(-1) ?? -1),
    };
    return stretch(trip, shrunk) ? [shrunk] : [];
  });
}

/** Plays a trip's statements in order of `at`. */
export function liveStateOf(trip) {
  const actuals = [];
  const reports = [];
  const platforms = trip.calls.map(({ platform }) => platform);
  let cancelled = [];
  for (const statement of trip.statements.toSorted((a, b) => a.at - b.at)) {
    const { says, at, source, value } = statement;
    const moment = momentOf(trip, statement);
    const calls = stretch(trip, statement);
    const hops = range(calls.from, calls.to);
    if (says === 'actual') actuals[moment] = { at, time: seconds(value) };
    if (says === 'platform') platforms[moment >> 1] = value;
    if (says === 'delay') reports.push({ at, moment, delay: value });
    if (says === 'cancelled') cancelled.push(...hops.map((hop) => ({ hop, source })));
    if (says === 'reinstated')
      cancelled = cancelled.filter((each) => !hops.includes(each.hop) || (source && each.source !== source));
  }
  const running = range(0, trip.calls.length - 1).filter(
    (hop) => !cancelled.some((each) => each.hop === hop),
  );
  return { actuals, reports, platforms, running };
}
