import { type Config, refuseDateWithoutPlan } from '../config.ts';
import type { PlanFile } from './plan-file.ts';
import type { SheetsFile } from './sheets.ts';

export type Plan = PlanFile & Partial<SheetsFile>;

/** The GTFS feed and the spreadsheets that a service follows, if it has any. */
export async function openPlan(config: Config): Promise<Plan | undefined> {
  const { plan, sheets, routeTypes } = config;
  refuseDateWithoutPlan(config, sheets);
  const feed =
    plan === undefined
      ? undefined
      : await (await import('./plan-file.ts')).openPlanFile(plan, { routeTypes });
  return sheets.length === 0 ? feed : (await import('./sheets.ts')).openSheetsFile(config, feed);
}
