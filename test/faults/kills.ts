import { setTimeout as sleep } from 'node:timers/promises';
import type { Trial } from './trial.ts';
import type { Figures } from './verdict.ts';

/** Kills the service so many times, and starts it again. */
export async function killRepeatedly(trial: Trial, kills: number): Promise<Figures> {
  const { service, load, random } = trial;
  const moments = { 'killed idle': 1, 'killed starting': 0, 'killed catching up': 0, 'killed ready': 0 };
  const restart = async (): Promise<void> => {
    service.assertAlive();
    await service.kill();
    service.start();
  };

  // The first kill comes when Kafka has changes that the store does not know to be published.
  await load.pause();
  await trial.settle();
  await load.command(load.swap());
  await trial.settle();
  await restart();
  const started = performance.now();
  await service.listening();
  const startUp = performance.now() - started;
  await service.ready();
  load.start();

  for (let kill = 1; kill < kills; kill++) {
    const [kind, fraction] = [random.fraction(), random.fraction()];
    const moment = kill === 1 || kind >= 0.35 ? 'ready' : kind < 0.15 ? 'starting' : 'catching up';
    if (moment === 'ready') await service.ready();
    else if (moment === 'catching up') await service.listening();
    await sleep(moment === 'starting' ? fraction * startUp : 20 + fraction * 300);
    moments[`killed ${moment}`]++;
    await restart();
  }
  return { kills, ...moments };
}
