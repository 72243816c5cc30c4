// The thread behind GifAssistant.
import { MessageChannel, workerData, type MessagePort } from 'node:worker_threads';
import { compressImage, type ImageOrder } from '../codecs/index.js';

const port = workerData as MessagePort;
// What is transferred to a closed port is freed at once. The collector would let 30 MB gather.
const { port1: bin } = new MessageChannel();
bin.close();

port.on('message', (order: ImageOrder) => {
  port.postMessage(compressImage(order));
  const tables = order.pairs.flatMap(({ indices, before }) => [indices.buffer, before.buffer]);
  bin.postMessage(null, [...new Set(tables)] as ArrayBuffer[]);
});
port.postMessage('started');
