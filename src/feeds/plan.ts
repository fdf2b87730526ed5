import { Refusal } from '../../domain/refusal.ts';
import type { Config } from '../config.ts';
import type { PlanFile } from './plan-file.ts';
import type { SheetsFile } from './sheets.ts';

export type Plan = PlanFile & Partial<SheetsFile>;

/** The GTFS feed and the spreadsheets that a service follows, if it has any. */
export async function openPlan(config: Config): Promise<Plan | undefined> {
  const { plan, sheets, routeTypes, date } = config;
  if (plan === undefined && sheets.length === 0 && date !== undefined)
    throw new Refusal('--date picks a day of a plan, so it needs --plan');
  const feed =
    plan === undefined
      ? undefined
      : await (await import('./plan-file.ts')).openPlanFile(plan, { routeTypes });
  return sheets.length === 0 ? feed : (await import('./sheets.ts')).openSheetsFile(config, feed);
}
