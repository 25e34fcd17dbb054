import * as z from 'zod'

export const LONGEST_TEXT = 100_000

export const text = z.string().max(LONGEST_TEXT)

export const countUpTo = (most: number) => z.int().min(1).max(most).default(1)
