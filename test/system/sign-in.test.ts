import { expect, test } from 'vitest';
import { startProvider } from '../access/provider.ts';
import { guarded, secretOf } from '../access/signed-in.ts';
import { running } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';

test('a person signs in with the provider or a token, and a signed-out page is no all-clear', async () => {
  const provider = await startProvider();
  const { url, as } = await guarded(provider.settings);
  provider.open(url);
  await as('desk').command(delay(10));
  const { page, shows, lists, region, errors } = await openPage((await running()).url);
  expect(await page.getByText('Sign out').count()).toBe(0);
  await page.goto(url);
  const visited: string[] = [];
  page.on('request', (request) => visited.push(request.url()));
  const press = (name: string) => page.getByText(name, { exact: true }).first().click();
  async function signInAs(account: string) {
    await press('Sign in with your organisation');
    await page.getByLabel('Account').fill(account);
    await press('Continue');
  }
  async function expectSignedOut() {
    await shows('Signed out');
    expect(await page.locator('body').innerText()).not.toMatch(/No conflicts|critical|Live|3020/);
  }

  await expectSignedOut();
  await signInAs('clerk');
  await page.getByText('your account has no role').waitFor();
  await signInAs('dispatcher');
  await shows('dispatcher');
  await lists('Delay, train 3020');
  expect(await page.evaluate('document.cookie')).toBe('');
  await press('Sign out');
  await expectSignedOut();

  await page.getByLabel('Token').fill(secretOf('nobody'));
  await press('Sign in with a token');
  await shows('The sign-in failed: the token is not known.');
  await page.getByLabel('Token').fill(` ${secretOf('wall')} `);
  await press('Sign in with a token');
  await shows('viewer');
  await lists('Delay, train 3020');

  await page.getByRole('treeitem').first().click();
  await press('Preview');
  await reads(region('What if'), 'Would close');
  await press('Report');
  await shows('Try first');
  await reads(page.getByRole('button', { name: /^(Apply|Send|Take)$/ }));

  // The session ends behind the page's back.
  await page.request.post(`${url}/auth/logout`);
  await expectSignedOut();
  expect(visited.join()).not.toContain('secret-of');
  expect(errors).toEqual([]);
});
