import { accountActions } from './account.ts'
import type { Actions } from './action.ts'
import { boardActions } from './boards.ts'
import { fileActions } from './files.ts'
import { folderActions } from './folders.ts'
import { groupActions } from './groups.ts'
import { historyActions } from './history.ts'
import { mediaActions } from './media.ts'
import { messageActions } from './messages.ts'
import { moderationActions } from './moderation.ts'
import { profileActions } from './profile.ts'
import { recognitionActions } from './recognition.ts'
import { requestActions } from './requests.ts'
import { sendingActions } from './sending.ts'
import { socialActions } from './social.ts'
import { uploadActions } from './uploads.ts'
import { voiceActions } from './voice.ts'

export const ACTIONS: Actions = {
  ...accountActions,
  ...boardActions,
  ...fileActions,
  ...folderActions,
  ...groupActions,
  ...historyActions,
  ...mediaActions,
  ...messageActions,
  ...moderationActions,
  ...recognitionActions,
  ...profileActions,
  ...requestActions,
  ...sendingActions,
  ...socialActions,
  ...uploadActions,
  ...voiceActions,
}
