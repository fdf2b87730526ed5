import { type DestinationStream, type Logger, pino } from 'pino';

/** Lines of JSON, by default on standard output. */
export function openLog(level: string, destination?: DestinationStream): Logger {
  const formatters = { level: (name: string) => ({ level: name }) };
  return pino({ level, timestamp: pino.stdTimeFunctions.isoTime, formatters }, destination);
}
