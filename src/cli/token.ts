import { Refusal } from '../../domain/refusal.ts';
import { isRole, ROLES } from '../access/roles.ts';
import { hashOf, newSecret, TOKEN_NAME, TOKEN_NAME_RULE } from '../access/tokens.ts';
import type { Flags } from './terminal.ts';

export function token(name: string, { role = '', json }: Flags): void {
  if (!TOKEN_NAME.test(name)) throw new Refusal(`a token needs ${TOKEN_NAME_RULE}`);
  if (!isRole(role)) throw new Refusal(`--role must be one of ${ROLES.join(', ')}`);
  const secret = newSecret();
  const entry = `${name}:${role}:${hashOf(secret)}`;
  process.stdout.write(
    json
      ? `${JSON.stringify({ secret, entry })}\n`
      : `# The secret, for its user. It is not shown again.\nOMLOOP_TOKEN=${secret}\n# The entry, for the service. Part several with commas.\nOMLOOP_TOKENS=${entry}\n`,
  );
}
