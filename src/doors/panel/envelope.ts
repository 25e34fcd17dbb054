import { type FailureKind, toFailure } from '../../core/failure.ts'
import { maskedJson } from '../../core/secrets.ts'
import { Conflict } from '../../runtime/panel/route.ts'

const STATUSES: Partial<Record<FailureKind, number>> = { denied: 403, internal: 500 }

function envelope(body: object, status: number, headers = {}): Response {
  return new Response(maskedJson(body), { status, headers: { 'content-type': 'application/json', ...headers } })
}

export const success = (data: unknown, headers = {}) =>
  envelope({ code: 0, data: data ?? null, message: 'ok' }, 200, headers)

export const refusal = (status: number, message: string, headers = {}) =>
  envelope({ code: -1, data: null, message }, status, headers)

export function failureResponse(error: unknown): Response {
  const { kind, explanation } = toFailure(error)
  return refusal(error instanceof Conflict ? 409 : (STATUSES[kind] ?? 400), explanation)
}
