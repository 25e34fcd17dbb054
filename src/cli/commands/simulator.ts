import { Failure, messageOf } from '../../core/failure.ts'
import { MILKY_DIALECTS } from '../../qq/simulator/milky/player.ts'
import { DIALECTS } from '../../qq/simulator/onebot/dialect-names.ts'
import type { Player } from '../../qq/simulator/player.ts'
import { PLAYED_PROTOCOLS, startSimulator } from '../../qq/simulator/simulator.ts'
import { stopRequested } from '../signals.ts'

interface SimulatorOptions {
  dialect: string
  httpPort: string
  wsPort: string
  milkyDialect: string
  milkyPort: string
  officialPort: string
}

function choose<Name extends string>(wanted: string, names: readonly Name[], option: string): Name {
  const chosen = names.find((name) => name === wanted.toLowerCase())
  if (!chosen) throw new Failure('param', `不能模拟 ${wanted}`, { hint: `${option} 可选 ${names.join('、')}` })
  return chosen
}

/** A line such as `MILKY_URL=…` for each setting that reaches a player, but for the operator's own token. */
function settingsOf({ config }: Player): string[] {
  return Object.entries(config).flatMap(([protocol, [entry = {}]]) =>
    Object.entries(entry).flatMap(([key, value]) =>
      key === 'access_token' ? [] : `${`${protocol}_${key}`.toUpperCase()}=${value}`,
    ),
  )
}

export async function simulator(options: SimulatorOptions): Promise<number> {
  const dialect = choose(options.dialect, DIALECTS, '--dialect')
  const milkyDialect = choose(options.milkyDialect, MILKY_DIALECTS, '--milky-dialect')
  const token = process.env.ONEBOT_ACCESS_TOKEN || undefined
  const byProtocol: Record<string, object> = {
    onebot: { dialect, token, httpPort: Number(options.httpPort), wsPort: Number(options.wsPort) },
    milky: { dialect: milkyDialect, token, httpPort: Number(options.milkyPort) },
    qq_official: { httpPort: Number(options.officialPort) },
  }
  const stopped = stopRequested()
  const players: Player[] = []
  try {
    for (const qq of PLAYED_PROTOCOLS) {
      const player = await startSimulator({ ...byProtocol[qq], qq, world: players[0]?.world }).catch((cause) => {
        throw new Failure('config', `模拟器没能启动：${messageOf(cause)}`, { hint: '检查各个端口选项', cause })
      })
      players.push(player)
    }
    const [onebot] = players
    console.log([`ONEBOT_HTTP_URL=${onebot?.httpUrl}`, ...players.flatMap(settingsOf)].join('\n'))
    const access = token ? '令牌取自 ONEBOT_ACCESS_TOKEN' : '不需要令牌'
    console.error(`模拟器（${dialect}、${milkyDialect}）已启动，账号 ${onebot?.selfId}，OneBot 和 Milky ${access}`)
    await stopped
    return 0
  } finally {
    await Promise.all(players.map((player) => player.close()))
  }
}
