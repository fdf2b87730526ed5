// `omloop/rules`: what an operator's own rule is written against.

export { type Cause, PLAN, type Severity } from '../domain/conflict.ts';
export { forecastArrival, forecastDeparture } from '../domain/derived/forecast.ts';
export { destinationOf, originOf } from '../domain/derived/rotations.ts';
export type { Forecast, Formation, Link, Piece, Rotation, Run } from '../domain/derived/types.ts';
export type { Railway } from '../domain/railway.ts';
export { eachHop, onHop } from '../domain/rules/hops.ts';
export { atDeparture, eachLink } from '../domain/rules/links.ts';
export type { Finding, Rule, SubjectRule, TripRule } from '../domain/rules/rule.ts';
export type { Words } from '../domain/rules/words.ts';
