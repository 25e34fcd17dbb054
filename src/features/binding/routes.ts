import QuickLRU from 'quick-lru'
import { renderSVG } from 'uqr'
import * as z from 'zod'
import { configFile } from '../../core/config-file.ts'
import { shortIdOf } from '../../core/open-id.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import type { BoundBot, QrBinding } from '../../qq/official/qr-binding.ts'
import { officialSettings, webAddress } from '../../qq/official/settings.ts'
import { route } from '../../runtime/panel/route.ts'
import { addingOwner, appending, lacksOwner, ownerCodes } from './owner-codes.ts'

export type QrState = { state: 'waiting' | 'expired' } | { state: 'done'; appId: string; ownerId: number | undefined }

interface Scan {
  binding: QrBinding
  apiUrl: string | undefined
  outcome?: QrState
}

const scans = sharedService('QR bindings', () => new QuickLRU<string, Scan>({ maxSize: 10, maxAge: 15 * MINUTE }))

/** Saves the bot, and whoever scanned as an owner. A bot that is there already gets its new secret. */
function adopt(root: Scope, { appId, appSecret, scannerOpenId }: BoundBot, apiUrl: string | undefined): QrState {
  const file = root.use(configFile)
  file.reload()
  const index = file.config.read(officialSettings).qq_official.findIndex(({ app_id }) => app_id === appId)
  const ownerId = scannerOpenId ? shortIdOf(scannerOpenId) : undefined
  file.save([
    index >= 0
      ? { path: ['qq_official', index, 'app_secret'], value: appSecret }
      : appending(file, 'qq_official', { app_id: appId, app_secret: appSecret, ...(apiUrl && { api_url: apiUrl }) }),
    ...(ownerId ? addingOwner(file, ownerId) : []),
  ])
  return { state: 'done', appId, ownerId }
}

export const bindingRoutes = {
  /** The same code until it is used or expires. */
  'POST /binding/code': route({}, (_input, { root }) => {
    const { code, expiresAt } = root.use(ownerCodes).current()
    return { code, command: `#绑定 ${code}`, expiresAt: expiresAt.toISOString(), lacksOwner: lacksOwner(root) }
  }),

  /** Issues no new code. */
  'POST /binding/code/poll': route({ code: z.string() }, ({ code }, { root }) => ({
    state: root.use(ownerCodes).stateOf(code),
    lacksOwner: lacksOwner(root),
  })),

  /** The two addresses default to Tencent's. `svg` is `url` as a QR code. */
  'POST /binding/qr': route(
    { portal_url: webAddress.optional(), api_url: webAddress.optional() },
    async ({ portal_url, api_url }, { root }) => {
      const { startQrBinding } = await import('../../qq/official/qr-binding.ts')
      const binding = await startQrBinding(root, portal_url)
      const id = crypto.randomUUID()
      root.use(scans).set(id, { binding, apiUrl: api_url })
      return { id, url: binding.url, svg: renderSVG(binding.url) }
    },
  ),

  /** Ask every two seconds. The secret goes straight to the file, and never to the browser. */
  'POST /binding/qr/poll': route({ id: z.string() }, async ({ id }, { root }): Promise<QrState> => {
    const scan = root.use(scans).get(id)
    if (!scan || scan.outcome) return scan?.outcome ?? { state: 'expired' }
    const result = await scan.binding.poll()
    if (typeof result === 'string') return { state: result }
    scan.outcome ??= adopt(root, result, scan.apiUrl)
    return scan.outcome
  }),
}
