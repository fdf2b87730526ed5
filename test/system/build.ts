import { execSync } from 'node:child_process';

/** The system tests run dist/, which must hold today's source. */
export default function setup(): void {
  execSync('npm run --silent build', { stdio: 'inherit' });
}
