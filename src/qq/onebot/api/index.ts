import type { OperationsOn } from '../../backend.ts'
import type { OneBot } from '../calls.ts'
import * as account from './account.ts'
import * as announcements from './announcements.ts'
import * as essence from './essence.ts'
import * as files from './files.ts'
import { restoringIds } from './forgotten-ids.ts'
import * as friends from './friends.ts'
import * as groups from './groups.ts'
import * as history from './history.ts'
import * as honors from './honors.ts'
import * as messages from './messages.ts'
import * as moderation from './moderation.ts'
import * as mutes from './mutes.ts'
import * as ocr from './ocr.ts'
import * as profiles from './profiles.ts'
import * as qzone from './qzone.ts'
import * as reactions from './reactions.ts'
import * as receivedFiles from './received-files.ts'
import * as receivedMedia from './received-media.ts'
import * as requests from './requests.ts'
import * as sending from './sending.ts'
import { takeContent } from './staging.ts'
import * as voice from './voice.ts'

export const OPERATIONS: Required<OperationsOn<OneBot>> = restoringIds({
  ...account,
  ...announcements,
  ...essence,
  ...files,
  ...friends,
  ...groups,
  ...history,
  ...honors,
  ...messages,
  ...moderation,
  ...mutes,
  ...ocr,
  ...profiles,
  ...qzone,
  ...reactions,
  ...receivedFiles,
  ...receivedMedia,
  ...requests,
  ...sending,
  ...voice,
  takeContent,
})
