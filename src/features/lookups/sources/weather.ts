import * as z from 'zod'
import { type Lookup, openService } from './open.ts'
import { findPlace } from './places.ts'

/** By WMO weather code. */
const CONDITIONS: Record<number, string> = {
  ...{ 0: '晴', 1: '晴间多云', 2: '多云', 3: '阴', 45: '雾', 48: '冻雾' },
  ...{ 51: '毛毛雨', 53: '毛毛雨', 55: '较密的毛毛雨', 56: '冻雨', 57: '冻雨', 66: '冻雨', 67: '强冻雨' },
  ...{ 61: '小雨', 63: '中雨', 65: '大雨', 80: '小阵雨', 81: '阵雨', 82: '强阵雨' },
  ...{ 71: '小雪', 73: '中雪', 75: '大雪', 77: '米雪', 85: '阵雪', 86: '强阵雪' },
  ...{ 95: '雷雨', 96: '雷雨伴冰雹', 99: '强雷雨伴冰雹' },
}

const reading = z.number().nullable()
const series = z.array(reading)
const shown = reading.transform((value) => value ?? '?')
const current = z.object({
  weather_code: reading,
  temperature_2m: shown,
  apparent_temperature: shown,
  relative_humidity_2m: shown,
  wind_speed_10m: shown,
})
const daily = z.object({
  weather_code: series,
  temperature_2m_min: series,
  temperature_2m_max: series,
  precipitation_probability_max: series,
})
const forecastReply = z.object({ current, daily: daily.extend({ time: z.array(z.string()).min(1) }) })

const conditionOf = (code: number | null | undefined) => CONDITIONS[code ?? -1] ?? '未知'

/** `city` may say where it is, as in `辽宁省朝阳市` or `Paris, 法国`. */
export async function weatherIn(lookup: Lookup, city: string, days: number) {
  const { name, admin1, country, latitude, longitude } = await findPlace(lookup, city)
  const fields = { current: Object.keys(current.shape).join(), daily: Object.keys(daily.shape).join() }
  const { current: now, daily: coming } = await openService(lookup, 'weather').json('/v1/forecast', forecastReply, {
    query: { latitude, longitude, ...fields, timezone: 'auto', forecast_days: days },
  })
  return {
    place: [...new Set([country, admin1, name])].join(' ').trim(),
    now: `${conditionOf(now.weather_code)} ${now.temperature_2m}℃，体感 ${now.apparent_temperature}℃，湿度 ${now.relative_humidity_2m}%，风速 ${now.wind_speed_10m} km/h`,
    forecast: coming.time.map((date, day) => ({
      date,
      weather: conditionOf(coming.weather_code[day]),
      low_c: coming.temperature_2m_min[day],
      high_c: coming.temperature_2m_max[day],
      rain_percent: coming.precipitation_probability_max[day],
    })),
    source: 'Open-Meteo',
  }
}
