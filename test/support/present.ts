/** A value that the test has arranged to be there. */
export function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('the test expected a value that is not there')
  return value
}
