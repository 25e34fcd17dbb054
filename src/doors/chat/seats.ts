import { configuration } from '../../core/config.ts'
import { accountService } from '../../core/scope.ts'
import { sendingSettings } from '../../qq/outbox/settings.ts'
import { SerialQueue } from './serial-queue.ts'

/**
 * An account runs only as many turns at once as its send queue has room for, and the rest wait before they are paid
 * for. A turn keeps its seat until its answer has left. Half of the queue stays free for reminders and other callers.
 */
export const seats = accountService(
  'turn seats',
  (scope) => new SerialQueue(() => Math.ceil(scope.use(configuration).read(sendingSettings).sending.max_queued / 2)),
)
