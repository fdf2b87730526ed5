import { type ReactNode, useState } from 'react';
import type { Me, SignInMethod } from '../domain/api.ts';
import { signIn, signOut } from './session.ts';

/** By the code with which the service sends a person back. Text from the address is never shown. */
const PROBLEMS = new Map([
  ['forbidden', 'your account has no role in Omloop; ask an administrator for one'],
  ['unauthenticated', 'the provider did not confirm it; try again'],
  ['unavailable', 'the provider cannot be reached'],
  ['rate-limited', 'it has failed too often; try again in a minute'],
]);

export function SignIn({
  methods,
  onChange,
}: {
  methods: readonly SignInMethod[];
  onChange: () => void;
}): ReactNode {
  const [problem, setProblem] = useState(
    PROBLEMS.get(new URLSearchParams(location.search).get('problem') ?? ''),
  );

  async function submit(form: FormData): Promise<void> {
    const failure = await signIn(String(form.get('token')).trim());
    setProblem(failure);
    if (failure) return;
    history.replaceState(null, '', '/');
    onChange();
  }

  return (
    <section className="sign-in">
      <h2>Sign in</h2>
      <p className="warning" role="alert">
        You are signed out, so conflicts are not shown. There may be some.
      </p>
      {methods.includes('oidc') && (
        <a className="button" href="/auth/login">
          Sign in with your organisation
        </a>
      )}
      {methods.includes('token') && (
        <form action={submit}>
          <label>
            Token
            <input name="token" type="password" autoComplete="current-password" required />
          </label>
          <button type="submit">Sign in with a token</button>
        </form>
      )}
      {problem && (
        <p className="critical" role="status">
          The sign-in failed: {problem}.
        </p>
      )}
    </section>
  );
}

export function Account({ me, onChange }: { me: Me; onChange: () => void }): ReactNode {
  const [failed, setFailed] = useState(false);
  return (
    <span className="account">
      <b>{me.name}</b> <small>{me.role}</small>
      <button type="button" onClick={async () => ((await signOut()) ? onChange() : setFailed(true))}>
        Sign out
      </button>
      {failed && <span className="critical">Still signed in: the service does not answer.</span>}
    </span>
  );
}
