#if SCENEWRIGHT_UGUI && SCENEWRIGHT_TMP
using TMPro;
using UnityEngine;

namespace Scenewright
{
    internal sealed partial class GameObjectUi
    {
        partial void DescribeTextMeshPro(Component component, ref Facts facts)
        {
            switch (component)
            {
                case TMP_Text label: facts.Text ??= label.text; break;
                case TMP_InputField field: DescribeField(field, field.text, field.readOnly, ref facts); break;
                case TMP_Dropdown list: facts.Value = list.value; break;
            }
        }

        // Unlike uGUI's field, this one checks only what is typed, so the limit and the game's filter are applied here.
        partial void SetTextMeshProText(GameObject subject, string text, ref bool done)
        {
            if (!subject.TryGetComponent<TMP_InputField>(out var field)) return;
            done = true;
            if (field.onValidateInput != null)
            {
                var accepted = "";
                foreach (var letter in text)
                {
                    if (field.onValidateInput(accepted, accepted.Length, letter) is var kept and not '\0') accepted += kept;
                }
                text = accepted;
            }
            field.text = field.characterLimit > 0 && text.Length > field.characterLimit ? text.Substring(0, field.characterLimit) : text;
            field.onSubmit?.Invoke(field.text);
            field.onEndEdit?.Invoke(field.text);
        }
    }
}
#endif
