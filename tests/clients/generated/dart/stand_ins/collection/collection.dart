// Stands in for package:collection. The tests compare no models.

class DeepCollectionEquality {
  const DeepCollectionEquality();

  bool equals(Object? one, Object? other) => throw UnimplementedError();
}
