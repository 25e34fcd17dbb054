import type { Routes } from '../../../src/host/panel.ts'
import type { Route } from '../../../src/runtime/panel/route.ts'

interface Operations extends Routes {
  'POST /login': Route<{ code: string } | { token: string }, null>
  'POST /logout': Route<object, null>
}

export type Operation = keyof Operations
export type Input<Name extends Operation> = Parameters<Operations[Name]['run']>[0]
export type Output<Name extends Operation> = Awaited<ReturnType<Operations[Name]['run']>>

export class ApiError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

/** The QQ account that the panel is looking at. Empty for the first. */
export const chosen = { account: '', isPlayground: false }

/** For a GET, such as an image's source. */
export function addressOf<Name extends Operation>(name: Name, input?: Input<Name>): string {
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== undefined && value !== '')
  return `api${name.split(' ')[1]}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`
}

function send<Name extends Operation>(name: Name, input: Input<Name>): Promise<Response> {
  const [method] = name.split(' ')
  const headers = {
    'content-type': 'application/json',
    'x-baibao-account': chosen.isPlayground ? 'playground' : chosen.account,
  }
  return (
    method === 'GET'
      ? fetch(addressOf(name, input), { headers })
      : fetch(addressOf(name), { method, headers, body: JSON.stringify(input) })
  ).catch(() => {
    throw new ApiError(0, '连不上百宝，它可能已经停止了')
  })
}

async function dataOf(response: Response) {
  if (!response.headers.get('content-type')?.includes('json')) {
    throw new ApiError(response.status, `HTTP ${response.status} ${(await response.text()).slice(0, 200)}`)
  }
  const { code, data, message } = await response.json()
  if (code !== 0) throw new ApiError(response.status, message)
  return data
}

export const api = async <Name extends Operation>(name: Name, input: Input<Name>): Promise<Output<Name>> =>
  dataOf(await send(name, input))

/** Saves what an operation answers with. A plain link could neither name the account nor show a refusal. */
export async function download<Name extends Operation>(name: Name, input: Input<Name>, fileName: string) {
  const response = await send(name, input)
  if (!response.ok) await dataOf(response)
  const href = URL.createObjectURL(await response.blob())
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
