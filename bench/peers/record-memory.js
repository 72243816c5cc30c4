import { writeFileSync } from 'node:fs';
import process from 'node:process';

process.on('exit', () => writeFileSync('own-kilobytes', String(process.resourceUsage().maxRSS)));
