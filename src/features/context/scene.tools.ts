import * as z from 'zod'
import { quiet } from '../../conversation/quiet.ts'
import { Failure } from '../../core/failure.ts'
import { SECOND, timeInZone } from '../../core/time.ts'
import { UNSTATED_SECONDS } from '../../runtime/asking/grammar.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sourceMessage } from '../reminders/arrange.ts'

const WEEK = 604_800

export const sceneControl = defineTool({
  name: 'scene_control',
  category: 'context',
  description: '让机器人在本群临时安静、恢复，或查看状态',
  effect: 'write',
  role: 'member',
  needs: { chat: 'group', host: true },
  input: z.object({
    action: z.enum(['status', 'quiet', 'resume']),
    seconds: z.int().min(1).max(WEEK).optional(),
    direct: z.enum(['allow', 'defer']).default('allow').describe('安静期间被 @ 是照常回应，还是等到结束'),
    source_message_id: sourceMessage,
  }),
  unused: ({ action }) => ({ seconds: action !== 'quiet', direct: action !== 'quiet' }),
  prepare({ action }, plan) {
    if (action === 'status') plan.effect = 'read'
    else plan.require('manager', '让机器人安静或恢复')
  },
  summary: ({ action, seconds = 0 }, { duration }) =>
    action === 'quiet' ? `让我安静 ${duration(seconds)}` : '让我恢复说话',
  isRequested: ({ action, seconds = 0 }, words) =>
    action === 'quiet'
      ? words
          .orders({ says: /安静点?|闭嘴|别说话|静音|消停|休息/, unless: /结束|解除|取消/ })
          .some(
            ({ durations }) => durations.includes(seconds) || (durations.length === 0 && seconds <= UNSTATED_SECONDS),
          )
      : words.orders({ says: /恢复(?:说话|正常)?|可以说话|(?:解除|结束|取消)(?:安静|静音)/ }).length > 0,
  run({ action, seconds, direct }, { use, target }) {
    const silence = use(quiet)
    if (action === 'resume') silence.set(target, { until: 0, direct })
    if (action === 'quiet') {
      if (!seconds) throw new Failure('param', 'seconds：quiet 需要这一项')
      silence.set(target, { until: Date.now() + seconds * SECOND, direct })
    }
    const spell = silence.spell(target)
    if (!spell) return { quiet: false }
    const resume_early = spell.direct === 'defer' ? '群管理员发送 #调用 scene_control {"action":"resume"}' : undefined
    return { quiet: true, until: new Date(spell.until), direct: spell.direct, resume_early }
  },
  afterword: ({ until }, { timezone }) => (until ? `安静到 ${timeInZone(until, timezone)}` : ''),
})
