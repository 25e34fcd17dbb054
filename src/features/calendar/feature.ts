import { defineFeature } from '../../runtime/feature.ts'
import { followDeclaredHolidays, holidaySettings } from '../../time-phrases/declared-holidays.ts'

export default defineFeature({ settings: holidaySettings, start: { home: followDeclaredHolidays } })
