import { toFailure } from '../../core/failure.ts'
import type { Check } from '../../runtime/finding.ts'
import { sandboxChoice } from './sandbox/choice.ts'

export const checkSandbox: Check = async ({ root }) => {
  const subject = '沙箱'
  const choice = root.use(sandboxChoice)
  const { network } = choice.spec.settings
  try {
    const { name } = await choice.choose()
    return [{ status: 'pass', subject, detail: `${name} 可用，后台任务${network === 'off' ? '不能' : '可以'}联网` }]
  } catch (error) {
    const status = choice.isRequired ? 'fail' : 'note'
    return [{ status, subject, detail: `后台任务不可用：${toFailure(error).explanation}` }]
  }
}
