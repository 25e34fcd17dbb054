import { toFailure } from '../../core/failure.ts'
import type { Check } from '../../runtime/finding.ts'
import { sandboxChoice } from './sandbox/choice.ts'

/** Tasks are optional, so having no sandbox fails only for an operator who named one. */
export const checkSandbox: Check = async ({ root }) => {
  const subject = '沙箱'
  const choice = root.use(sandboxChoice)
  const { sandbox, network } = choice.spec.settings
  try {
    const { name } = await choice.choose()
    return [{ status: 'pass', subject, detail: `${name} 可用，后台任务${network === 'off' ? '不能' : '可以'}联网` }]
  } catch (error) {
    const status = sandbox === 'auto' || sandbox === 'off' ? 'note' : 'fail'
    return [{ status, subject, detail: `后台任务不可用：${toFailure(error).explanation}` }]
  }
}
