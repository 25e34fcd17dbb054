import { Failure, messageOf } from '../../core/failure.ts'
import { DIALECTS } from '../../qq/simulator/onebot/dialect-names.ts'
import { startSimulator } from '../../qq/simulator/simulator.ts'
import { stopRequested } from '../signals.ts'

interface SimulatorOptions {
  dialect: string
  httpPort: string
  wsPort: string
}

export async function simulator({ dialect: wanted, httpPort, wsPort }: SimulatorOptions): Promise<number> {
  const dialect = DIALECTS.find((name) => name === wanted.toLowerCase())
  if (!dialect) throw new Failure('param', `不能模拟 ${wanted}`, { hint: `--dialect 可选 ${DIALECTS.join('、')}` })
  const token = process.env.ONEBOT_ACCESS_TOKEN || undefined
  const stopped = stopRequested()
  const running = await startSimulator({ dialect, token, httpPort: Number(httpPort), wsPort: Number(wsPort) }).catch(
    (cause) => {
      throw new Failure('config', `模拟器没能启动：${messageOf(cause)}`, {
        hint: '检查 --http-port 和 --ws-port',
        cause,
      })
    },
  )
  console.log(`ONEBOT_HTTP_URL=${running.httpUrl}\nONEBOT_WS_URL=${running.wsUrl}`)
  console.error(
    `模拟器（${dialect}）已启动，账号 ${running.selfId}，${token ? '令牌取自 ONEBOT_ACCESS_TOKEN' : '不需要令牌'}`,
  )
  await stopped
  await running.close()
  return 0
}
