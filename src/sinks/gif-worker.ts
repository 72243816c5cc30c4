// The thread behind GifAssistant.
import { workerData, type MessagePort } from 'node:worker_threads';
import { compressImage, type ImageOrder } from '../codecs/index.js';

const port = workerData as MessagePort;
port.on('message', (order: ImageOrder) => port.postMessage(compressImage(order)));
port.postMessage('started');
