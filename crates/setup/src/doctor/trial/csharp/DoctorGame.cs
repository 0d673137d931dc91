// Written by `scenewright doctor --editor`, which deletes it again.
namespace ScenewrightDoctor
{
    // Inside the namespace, so that no class of the project hides one of Unity's.
    using UnityEngine;
    using UnityEngine.SceneManagement;
#if DOCTOR_UGUI
    using UnityEngine.EventSystems;
    using UnityEngine.UI;
#endif
#if DOCTOR_INPUT && ENABLE_INPUT_SYSTEM
    using UnityEngine.InputSystem;
#endif

    public class DoctorGame : MonoBehaviour
    {
        static DoctorGame running;
        public string seen = "";

        [Scenewright.ScenewrightTool(Name = "scenewright_doctor_note")]
        public static void Note(string words)
        {
            if (!running.seen.Contains(words)) running.seen += words + ";";
        }

        [RuntimeInitializeOnLoadMethod]
        static void Build()
        {
            if (SceneManager.GetActiveScene().name != "ScenewrightDoctor") return;
            running = new GameObject("DoctorGame").AddComponent<DoctorGame>();
            Debug.Log("Scenewright's doctor plays.");
#if DOCTOR_UGUI
            BuildCanvas();
#endif
#if DOCTOR_ELEMENTS
            BuildDocument();
#endif
            Note("started");
        }

        void Update()
        {
            if (Time.timeScale == 0) Note("time stood");
#if DOCTOR_INPUT && ENABLE_INPUT_SYSTEM
            bool IsPressed(InputDevice device, string control) => device?[control].IsPressed() == true;
            if (IsPressed(Keyboard.current, "space")) Note("key");
            if (IsPressed(Mouse.current, "middleButton")) Note("mouse");
            if (IsPressed(Gamepad.current, "buttonSouth")) Note("gamepad");
            if (IsPressed(Touchscreen.current, "primaryTouch/press")) Note("touch");
#endif
        }

#if DOCTOR_UGUI
        static void BuildCanvas()
        {
            if (EventSystem.current == null) new GameObject("DoctorEvents").AddComponent<EventSystem>();
            var canvas = new GameObject("DoctorCanvas", typeof(RectTransform)).AddComponent<Canvas>();
            canvas.renderMode = RenderMode.ScreenSpaceOverlay;
            canvas.gameObject.AddComponent<GraphicRaycaster>();
            T Add<T>(string name, float x) where T : Component
            {
                var area = (RectTransform)new GameObject(name, typeof(RectTransform)).transform;
                area.SetParent(canvas.transform, false);
                area.sizeDelta = new Vector2(40, 40);
                area.anchoredPosition = new Vector2(x, 0);
                area.gameObject.AddComponent<Image>();
                return area.gameObject.AddComponent<T>();
            }
            Add<Button>("DoctorButton", -100).onClick.AddListener(() => Note("button"));
            Add<Toggle>("DoctorToggle", -50).onValueChanged.AddListener(_ => Note("toggled"));
            Add<InputField>("DoctorField", 0).onEndEdit.AddListener(text => Note("typed " + text));
            Add<DoctorPad>("DoctorPad", 50);
            Add<DoctorPad>("DoctorSlot", 100);
        }
#endif

#if DOCTOR_ELEMENTS
        static void BuildDocument()
        {
            var holder = new GameObject("DoctorDocument");
            holder.SetActive(false);
            var document = holder.AddComponent<UnityEngine.UIElements.UIDocument>();
            document.panelSettings = ScriptableObject.CreateInstance<UnityEngine.UIElements.PanelSettings>();
            holder.SetActive(true);
            var button = new UnityEngine.UIElements.Button(() => Note("element")) { name = "DoctorElement" };
            button.style.width = 40;
            button.style.height = 40;
            document.rootVisualElement.Add(button);
        }
#endif
    }

#if DOCTOR_UGUI
    public class DoctorPad : MonoBehaviour, IPointerClickHandler, IPointerDownHandler, IPointerUpHandler, IDragHandler, IDropHandler, IScrollHandler
    {
        float pressed;

        public void OnPointerClick(PointerEventData pointer) => DoctorGame.Note("click " + pointer.clickCount);
        public void OnPointerDown(PointerEventData pointer) => pressed = Time.unscaledTime;
        public void OnPointerUp(PointerEventData pointer) => DoctorGame.Note(Time.unscaledTime - pressed >= 0.5f ? "held" : "tapped");
        public void OnDrag(PointerEventData pointer) => DoctorGame.Note("dragged");
        public void OnDrop(PointerEventData pointer) => DoctorGame.Note("dropped on " + name);
        public void OnScroll(PointerEventData pointer) => DoctorGame.Note("scrolled");
    }
#endif
}
