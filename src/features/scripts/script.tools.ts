import * as z from 'zod'
import { MINUTE } from '../../core/time.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { defineTool } from '../../runtime/tool.ts'

export const runScript = defineTool({
  name: 'run_script',
  category: 'basic',
  description:
    '运行几行 JS 做批量或多步的事，只有 return 的值会返回。用 tools.工具名({参数}) 调用工具，列表得到完整数组，时间是 ISO 文本；没有别的 API',
  effect: 'destructive',
  role: 'member',
  // Its code may hold what an unlogged tool is given. Each of its calls is audited as usual.
  traits: ['frequent', 'composes', 'unlogged'],
  timeoutMs: 15 * MINUTE,
  input: z.object({ code: z.string().min(1).max(20_000) }),
  prepare(_args, plan) {
    plan.effect = 'read'
  },
  async run({ code }, { use, caller, signal, timezone }) {
    const { ScriptRun } = await import('./script-run.ts')
    return (await new ScriptRun(use(pipeline), caller, signal).run(code, timezone)) ?? '脚本已运行，没有 return 任何值'
  },
})
