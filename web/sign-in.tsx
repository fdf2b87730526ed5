import { type ReactNode, useState } from 'react';
import type { Me, SignInMethod } from '../domain/api.ts';
import type { Phrase } from '../domain/language.ts';
import { useWords } from './language.ts';
import { refreshSession, signIn, signOut } from './session.ts';
import { usePreferences } from './state/view.ts';

const WORDS = {
  en: {
    signIn: 'Sign in',
    signedOut: 'You are signed out, so conflicts are not shown. There may be some.',
    organisation: 'Sign in with your organisation',
    token: 'Sign in with a token',
    failed: 'The sign-in failed',
    signOut: 'Sign out',
    stillIn: 'Still signed in: the service does not answer.',
    roles: { viewer: 'viewer', controller: 'controller', administrator: 'administrator' },
  },
  nl: {
    signIn: 'Aanmelden',
    signedOut: 'U bent afgemeld, dus conflicten worden niet getoond. Ze kunnen er wel zijn.',
    organisation: 'Aanmelden via uw organisatie',
    token: 'Aanmelden met een token',
    failed: 'Het aanmelden is mislukt',
    signOut: 'Afmelden',
    stillIn: 'Nog aangemeld: de server antwoordt niet.',
    roles: { viewer: 'meekijker', controller: 'bijstuurder', administrator: 'beheerder' },
  },
};

/** By the code with which the service sends a person back. Text from the address is never shown. */
const PROBLEMS = new Map<string | null, Phrase>([
  [
    'forbidden',
    {
      en: 'your account has no role in Omloop; ask an administrator for one',
      nl: 'uw account heeft geen rol in Omloop; vraag een beheerder erom',
    },
  ],
  [
    'unauthenticated',
    {
      en: 'the provider did not confirm it; try again',
      nl: 'de aanbieder heeft het niet bevestigd; probeer het opnieuw',
    },
  ],
  ['unavailable', { en: 'the provider cannot be reached', nl: 'de aanbieder is niet bereikbaar' }],
  [
    'rate-limited',
    {
      en: 'it has failed too often; try again in a minute',
      nl: 'het is te vaak mislukt; probeer het over een minuut opnieuw',
    },
  ],
]);

export function SignIn({ methods }: { methods: readonly SignInMethod[] }): ReactNode {
  const words = useWords(WORDS);
  const language = usePreferences((preferences) => preferences.language);
  const [problem, setProblem] = useState(PROBLEMS.get(new URLSearchParams(location.search).get('problem')));

  async function submit(form: FormData): Promise<void> {
    const failure = await signIn(String(form.get('token')).trim());
    setProblem(failure);
    if (failure) return;
    history.replaceState(null, '', location.pathname + location.hash);
    await refreshSession();
  }

  return (
    <section className="sign-in panel">
      <h2>{words.signIn}</h2>
      <p className="warning" role="alert">
        {words.signedOut}
      </p>
      {methods.includes('oidc') && (
        <a className="button" href="auth/login">
          {words.organisation}
        </a>
      )}
      {methods.includes('token') && (
        <form action={submit}>
          <label>
            Token
            <input name="token" type="password" autoComplete="current-password" required />
          </label>
          <button type="submit">{words.token}</button>
        </form>
      )}
      {problem && (
        <p className="critical" role="status">
          {words.failed}: {problem[language]}.
        </p>
      )}
    </section>
  );
}

export function Account({ me }: { me: Me }): ReactNode {
  const words = useWords(WORDS);
  const [failed, setFailed] = useState(false);
  return (
    <span className="account">
      <span className="account-name">
        <b>{me.name}</b>
        <br />
        <small>{words.roles[me.role]}</small>
      </span>
      <button
        type="button"
        className="quiet"
        onClick={async () => ((await signOut()) ? refreshSession() : setFailed(true))}
      >
        {words.signOut}
      </button>
      {failed && <span className="critical">{words.stillIn}</span>}
    </span>
  );
}
