import type { OperationsOn } from '../../backend.ts'
import type { Milky } from '../calls.ts'
import * as account from './account.ts'
import * as boards from './boards.ts'
import * as files from './files.ts'
import * as history from './history.ts'
import * as members from './members.ts'
import * as messages from './messages.ts'
import * as moderation from './moderation.ts'
import * as requests from './requests.ts'
import * as sending from './sending.ts'

export const OPERATIONS: OperationsOn<Milky> = {
  ...account,
  ...boards,
  ...files,
  ...history,
  ...members,
  ...messages,
  ...moderation,
  ...requests,
  ...sending,
}
