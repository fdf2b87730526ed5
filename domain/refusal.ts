/** Bad input, as opposed to a programmer's error. Its message names the field or line, and the cause. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}
