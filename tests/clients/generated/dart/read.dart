// Prints what the client makes of a table's view, its events and a refused card, as JSON.

import 'dart:convert';

import 'package:whist_api/api.dart';

Future<void> main(List<String> arguments) async {
  final [url, token, id] = arguments;
  final client = ApiClient(basePath: url, authentication: HttpBearerAuth()..accessToken = token);
  final tables = TablesApi(client);
  final read = <String, Object?>{'view': await tables.table(id), 'page': await tables.pollEvents(id)};
  try {
    await tables.takeAction(id, Action(type: ActionTypeEnum.play, card: Card.SA, turn: 9999));
  } on ApiException catch (error) {
    read['problem'] = Problem.fromJson(jsonDecode(error.message!));
  }
  print(jsonEncode(read));
  client.client.close();
}
