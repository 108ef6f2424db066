- name: Loot
  _id: a
  formula: floor((1d6 + @luck) / 2)
  results:
  - {range: &r [1, 2], text: "[[/damage 1d6 type=fire]]", drawn: false}
  - {range: [2, 3], name: Gems, documentUuid: RollTable.b}
- name: Gems
  _id: b
  results:
  - {weight: 2, text: Ruby}
  - {type: 1, resultId: a, text: Loot}
