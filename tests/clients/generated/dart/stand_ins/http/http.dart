// Stands in for package:http, over dart:io. It has only what a generated client names.

import 'dart:async';
import 'dart:convert';
import 'dart:io';

class Client {
  final _io = HttpClient();

  Future<Response> send(BaseRequest request) async {
    final sending = await _io.openUrl(request.method, request.url);
    request.headers.forEach(sending.headers.set);
    final bytes = await request.bytes();
    sending
      ..contentLength = bytes.length
      ..add(bytes);
    final answer = await sending.close();
    final headers = <String, String>{};
    answer.headers.forEach((name, values) => headers[name] = values.join(','));
    return Response(answer.statusCode, headers, await answer.expand((chunk) => chunk).toList());
  }

  void close() => _io.close(force: true);
}

class Response {
  Response(this.statusCode, this.headers, this.bodyBytes);

  final int statusCode;
  final Map<String, String> headers;
  final List<int> bodyBytes;

  // As in the real package, a body that names no charset is Latin-1 unless it is exactly application/json.
  String get body => (headers['content-type'] == 'application/json' ? utf8 : latin1).decode(bodyBytes);

  static Future<Response> fromStream(Response response) async => response;
}

abstract class BaseRequest {
  BaseRequest(this.method, this.url);

  final String method;
  final Uri url;
  final headers = <String, String>{};

  Future<List<int>> bytes() => throw UnimplementedError('The tests send only JSON.');
}

class AbortableRequest extends BaseRequest {
  AbortableRequest(super.method, super.url, {Future<void>? abortTrigger});

  List<int> bodyBytes = [];

  set body(String text) => bodyBytes = utf8.encode(text);

  set bodyFields(Map<String, String> fields) => throw UnimplementedError('The tests send only JSON.');

  @override
  Future<List<int>> bytes() async => bodyBytes;
}

// The rest is here only so that the client compiles.

class ClientException implements Exception {}

abstract class MultipartFile {
  int get length;

  Stream<List<int>> finalize();
}

class AbortableStreamedRequest extends BaseRequest {
  AbortableStreamedRequest(super.method, super.url, {Future<void>? abortTrigger});

  int? contentLength;
  final sink = StreamController<List<int>>().sink;
}

class MultipartRequest extends BaseRequest {
  MultipartRequest(super.method, super.url);

  final fields = <String, String>{};
  final files = <MultipartFile>[];
}

class AbortableMultipartRequest extends MultipartRequest {
  AbortableMultipartRequest(super.method, super.url, {Future<void>? abortTrigger});
}
