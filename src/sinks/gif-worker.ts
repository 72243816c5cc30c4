// The thread behind GifAssistant.
import { workerData, type MessagePort } from 'node:worker_threads';
import { createImageCompressor, type ImageOrder } from '../codecs/index.js';

const port = workerData as MessagePort;
const compress = createImageCompressor();
port.on('message', (order: ImageOrder) => port.postMessage(compress(order)));
port.postMessage('started');
